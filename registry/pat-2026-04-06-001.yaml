# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-001
uid: 580e97e9c08565af
subject: health:struggling:db-migration
detected_at: '2026-04-06T17:00:00Z'
dimension: skill_health
rule: struggling
observed: false
is_a_request: false
pattern_summary: db-migration is struggling
origin: ours
status: detected
severity: CRITICAL
owner: null
evidence:
  signal_count: 11
  time_window: 7d
  affected_skills:
  - db-migration
  representative_run_ids:
  - eb484ea4-1120-4562-aba5-479ca911453e
  - 38bc82e6-47a1-4d44-b40d-daf17f42dc14
  - e70c4e05-05e6-482d-aa20-a998b33f4153
  - 90d2c74d-5f8e-449e-a44a-832d52d3b8dd
  - 46b34a8b-1049-4d29-aa62-cae19ce15b4a
  - 8545a5fe-3c0b-428c-b855-8ef5ae1feb9e
  - 7d9b86d9-b073-463a-9f22-051a5543aa8b
  - b46c48e0-e2b7-4437-9a2b-9de0d15d9306
  - c25edc49-db24-4697-9576-82aa2eff15ab
  - c5b3da3c-a898-44f7-a7b6-80b11fd03e41
  - e195d255-40ea-466f-9547-3d1fbb6f33a5
  first_seen: '2026-03-31T14:20:36Z'
  last_seen: '2026-04-06T07:52:48Z'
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
  reason: 9 of 11 runs (82%) had confidence of 3 or less
