# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-003
uid: 639ae3788f1379c5
subject: health:overconfident:api-docs
detected_at: '2026-04-06T17:00:00Z'
dimension: skill_health
rule: overconfident
observed: false
is_a_request: false
pattern_summary: api-docs rates itself above what its reviewers find
origin: ours
status: detected
severity: HIGH
owner: null
evidence:
  signal_count: 8
  time_window: 7d
  affected_skills:
  - api-docs
  representative_run_ids:
  - f0b159aa-4fbc-44bf-9895-da4f2215868d
  - 359ceca1-eeb4-4d68-973d-e5222127e7ec
  - f3770e41-f888-4709-81e3-04cb259007e6
  - 7ce8882f-c05e-4dc2-bb09-b4d5830b91c6
  - ae3a5456-7137-497b-b380-e80026643b9f
  - 154cfe8a-5ab1-424b-acd3-68859d18e608
  - a372590b-9a16-4c0a-9d44-b8fa99ec6b07
  - 59ee0d04-eae0-4f4e-9368-d67d8ddc329f
  first_seen: '2026-03-31T18:25:45Z'
  last_seen: '2026-04-06T04:28:44Z'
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
  reason: Mean confidence 4.5 against mean quality 3.0 over 6 rated runs
