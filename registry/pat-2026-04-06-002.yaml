# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-002
uid: 7e483c488321444d
subject: health:declining:flaky-test-triage
detected_at: '2026-04-06T17:00:00Z'
dimension: skill_health
rule: declining
observed: false
is_a_request: false
pattern_summary: Confidence in flaky-test-triage is falling
origin: ours
status: detected
severity: HIGH
owner: null
evidence:
  signal_count: 8
  time_window: 7d
  affected_skills:
  - flaky-test-triage
  representative_run_ids:
  - a76e237b-3423-4fad-bd2e-ad5be5492d6c
  - 0fcdf40e-87f5-4ad9-95ed-2aec4fa7eda8
  - 68175eb0-5f98-4850-824b-2632bbaec27a
  - 842514d0-1e2f-4888-bf64-d30d2f0738f8
  - 4014ba52-d4df-4d54-b9ad-7179fbedfa05
  - 033dad82-ba60-40c1-9e2d-b5d74d6fa36d
  - d2e42f4e-016d-42bc-8bfe-b3f6946fbf5f
  - ba4a4f4d-bc14-49db-a5b4-3c4f51e63545
  first_seen: '2026-03-31T07:51:05Z'
  last_seen: '2026-04-06T03:01:14Z'
  threshold_skills: []
examples: []
fingerprints: []
action_taken: Reported; the skill's owner is asked for a review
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
  reason: Mean confidence fell from 4.9 to 3.1 in one window
