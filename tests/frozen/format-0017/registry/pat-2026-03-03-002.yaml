# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-03-03-002
uid: 4f7050fd4cadc71e
subject: group:64f422265c010cb6
detected_at: '2026-03-03T00:00:00Z'
dimension: tsg_gap
rule: null
observed: false
is_a_request: false
pattern_summary: No docs on rotating the signing key
origin: agent
status: resolved
severity: MEDIUM
owner: null
evidence:
  signal_count: 3
  time_window: 7d
  affected_skills:
  - deploy
  representative_run_ids:
  - run-6
  - run-7
  - run-8
  first_seen: '2026-03-02T00:00:00Z'
  last_seen: '2026-03-02T00:02:00Z'
  threshold_skills:
  - deploy
examples:
- The runbook does not explain how to rotate the signing key
- No docs on rotating the signing key
- Signing key rotation is undocumented
fingerprints: []
action_taken: Patch withdrawn
action_ref: null
proposals:
- proposal_id: prop-1bde7875c2
  kind: pr
  state: withdrawn
  ref: null
resolution:
  action_completed_at: '2026-03-04T00:00:00Z'
  verification_started_at: '2026-03-04T00:00:00Z'
  resolved_at: '2026-03-12T00:00:00Z'
  resolved_by: signalbox
  resolution_type: null
  post_resolution_signal_count: 9
  superseded_by: null
  tallies: []
  commit: null
history:
- at: '2026-03-03T00:00:00Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 3 runs of deploy
- at: '2026-03-03T12:00:00Z'
  actor: tester
  move: start
  status: in-progress
  reason: checked
- at: '2026-03-04T00:00:00Z'
  actor: tester
  move: complete
  status: verifying
  reason: checked
- at: '2026-03-12T00:00:00Z'
  actor: signalbox
  move: verify
  status: resolved
  reason: 'No recurrence: 3 of 11 runs before, 0 of 9 since'
