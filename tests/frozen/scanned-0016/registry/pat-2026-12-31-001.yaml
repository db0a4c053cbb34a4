# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-12-31-001
uid: 2bb48dc020ec6abb
subject: group:59dc6a46f72dbeab
detected_at: '2026-12-31T09:27:47.998596Z'
dimension: environment_blockers
rule: null
observed: true
pattern_summary: docker is not installed
status: wont-fix
severity: MEDIUM
owner: null
evidence:
  signal_count: 3
  time_window: 30d
  affected_skills: []
  representative_run_ids:
  - 27660fc7f43a576658db6a187c3ec334
  - 4eb1e66f2faa9a22c09f6454e0ebec14
  - a0944eeccde545e88669db9dd9e2f6dc
  first_seen: '2026-03-02T00:01:20Z'
  last_seen: '2026-03-02T00:01:20Z'
  threshold_skills:
  - null
examples:
- docker is not installed
action_taken: Patch drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-beb663ade6
  kind: pr
  state: draft
  ref: null
resolution:
  action_completed_at: null
  verification_started_at: null
  resolved_at: '2026-12-31T09:27:50.678312Z'
  resolved_by: tester
  resolution_type: wont_fix
  post_resolution_signal_count: null
  superseded_by: null
history:
- at: '2026-12-31T09:27:47.998596Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 3 transcripts
- at: '2026-12-31T09:27:50.678312Z'
  actor: tester
  move: wont-fix
  status: wont-fix
  reason: We use podman
