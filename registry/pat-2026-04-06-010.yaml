# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-010
uid: 93b7015e586b369f
subject: group:42dbcad8a5f99b9c
detected_at: '2026-04-06T17:00:00Z'
dimension: tsg_gap
rule: null
observed: false
is_a_request: false
pattern_summary: How to label an endpoint as deprecated is missing from the docs guide
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - api-docs
  representative_run_ids:
  - 359ceca1-eeb4-4d68-973d-e5222127e7ec
  - 7ce8882f-c05e-4dc2-bb09-b4d5830b91c6
  - 154cfe8a-5ab1-424b-acd3-68859d18e608
  - a372590b-9a16-4c0a-9d44-b8fa99ec6b07
  first_seen: '2026-04-01T03:04:11Z'
  last_seen: '2026-04-05T19:12:17Z'
  threshold_skills:
  - api-docs
examples:
- The style guide does not say how to mark a deprecated endpoint
- No convention for documenting deprecated endpoints
- Could not find how deprecated API endpoints should be flagged in the reference
- How to label an endpoint as deprecated is missing from the docs guide
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-1439d5433b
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
  reason: 4 runs of api-docs
