# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-014
uid: eb262738da8e2413
subject: group:935b5a39c3479596
detected_at: '2026-04-06T17:00:00Z'
dimension: recurring_pattern
rule: null
observed: false
is_a_request: false
pattern_summary: Parallel test workers collide on port 8080 again
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 2
  time_window: 7d
  affected_skills:
  - flaky-test-triage
  representative_run_ids:
  - 842514d0-1e2f-4888-bf64-d30d2f0738f8
  - d2e42f4e-016d-42bc-8bfe-b3f6946fbf5f
  first_seen: '2026-04-03T14:15:57Z'
  last_seen: '2026-04-05T16:40:13Z'
  threshold_skills:
  - flaky-test-triage
examples:
- Parallel test workers collide on port 8080 again
- Another failure from two parallel test workers binding the same port
fingerprints: []
action_taken: Reported
action_ref: null
proposals: []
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
  reason: 2 runs of flaky-test-triage
