# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-12-31-001
uid: 149e1d2c0e1267c1
subject: group:3af73254184cc7b0
detected_at: '2026-12-31T09:57:26.476032Z'
dimension: tsg_gap
rule: null
observed: true
is_a_request: false
pattern_summary: There is no npm script called `lint`
origin: ours
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 3
  time_window: 30d
  affected_skills: []
  representative_run_ids:
  - 43c021a15ce4249befa8011d532027d0
  - dc899dde2bafd1612acc8e8e41c92c02
  - e246c0058599556a4e4a3702a197f3e9
  first_seen: '2026-03-11T00:00:40Z'
  last_seen: '2026-03-11T00:00:40Z'
  threshold_skills: []
examples:
- There is no npm script called `lint`
fingerprints:
- 5346f257ef08dba57d56
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-b4515a86c0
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
- at: '2026-12-31T09:57:26.476032Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 3 transcripts
