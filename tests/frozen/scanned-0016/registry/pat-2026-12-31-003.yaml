# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-12-31-003
uid: 8f3e7d2c0d096684
subject: group:8a6c883ae2085ecd
detected_at: '2026-12-31T09:27:47.998596Z'
dimension: tsg_gap
rule: null
observed: true
pattern_summary: There is no npm script called `lint`
status: in-progress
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
  first_seen: '2026-03-02T00:00:40Z'
  last_seen: '2026-03-02T00:00:40Z'
  threshold_skills:
  - null
examples:
- There is no npm script called `lint`
action_taken: Patch approved and saved as a file; waiting for a person
action_ref: .signalbox/proposals/prop-c395a3f3bb.patch
proposals:
- proposal_id: prop-c395a3f3bb
  kind: pr
  state: open
  ref: .signalbox/proposals/prop-c395a3f3bb.patch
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
- at: '2026-12-31T09:27:54.276007Z'
  actor: tester
  move: start
  status: in-progress
  reason: Patch approved and saved as a file; waiting for a person
