# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-007
uid: 05f2a5520c9a210b
subject: group:f93cf8bd68a9765a
detected_at: '2026-04-06T17:00:00Z'
dimension: tsg_gap
rule: null
observed: false
is_a_request: false
pattern_summary: Nothing explains how to add an index to a large table without locking writes
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - db-migration
  representative_run_ids:
  - eb484ea4-1120-4562-aba5-479ca911453e
  - e70c4e05-05e6-482d-aa20-a998b33f4153
  - 8545a5fe-3c0b-428c-b855-8ef5ae1feb9e
  - c25edc49-db24-4697-9576-82aa2eff15ab
  first_seen: '2026-03-31T14:20:36Z'
  last_seen: '2026-04-05T22:17:45Z'
  threshold_skills:
  - db-migration
examples:
- Nothing explains how to add an index to a large table without locking writes
- The migration guide is silent on building indexes on big tables without a write lock
- No documented way to create an index on the large orders table without blocking writes
- Missing instructions for adding an index without locking a large table
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-b176e458c5
  kind: issue
  state: draft
  ref: null
resolution:
  action_completed_at: null
  verification_started_at: null
  resolved_at: null
  resolved_by: null
  resolution_type: null
  post_resolution_signal_count: null
  superseded_by: null
  tallies: []
  commit: null
history:
- at: '2026-04-06T17:00:00Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 4 runs of db-migration
