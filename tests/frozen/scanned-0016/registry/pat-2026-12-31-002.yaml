# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-12-31-002
uid: ce4019f26c28d0ea
subject: group:62e3f1ed1343a714
detected_at: '2026-12-31T09:27:47.998596Z'
dimension: tsg_gap
rule: null
observed: true
pattern_summary: There is no `deploy/compose.yml`
status: acknowledged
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
  first_seen: '2026-03-02T00:01:40Z'
  last_seen: '2026-03-02T00:01:40Z'
  threshold_skills:
  - null
examples:
- There is no `deploy/compose.yml`
action_taken: Patch rejected as a draft
action_ref: null
proposals:
- proposal_id: prop-f231091c4f
  kind: pr
  state: rejected
  ref: null
resolution:
  action_completed_at: null
  verification_started_at: null
  resolved_at: null
  resolved_by: null
  resolution_type: null
  post_resolution_signal_count: null
  superseded_by: null
history:
- at: '2026-12-31T09:27:47.998596Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 3 transcripts
- at: '2026-12-31T09:27:52.490812Z'
  actor: tester
  move: acknowledge
  status: acknowledged
  reason: Obvious
