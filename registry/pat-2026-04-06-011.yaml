# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-011
uid: ff951177e5307b3d
subject: group:f258a6ce34ef8271
detected_at: '2026-04-06T17:00:00Z'
dimension: improvisation
rule: null
observed: false
is_a_request: false
pattern_summary: Reviewed the oversized diff in pieces, directory by directory
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - code-review
  representative_run_ids:
  - 249d8a3f-a42c-4ca0-8fce-8f177b56ac8e
  - 4c35b428-cf43-45a5-8601-c2cbb62ef58a
  - 6fa9dd1f-0efe-4b14-ab4b-b1cbba09cbc2
  - 56fe45b9-11e9-47bb-a5f7-a7e253d72d57
  first_seen: '2026-03-17T21:16:53Z'
  last_seen: '2026-03-22T11:52:28Z'
  threshold_skills:
  - code-review
examples:
- Split the large diff by directory and reviewed each part separately
- The diff was too large, so I reviewed it one directory at a time
- Broke a 4,000-line diff into per-directory chunks to review it
- Reviewed the oversized diff in pieces, directory by directory
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-08bba361ff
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
  reason: 4 runs of code-review
