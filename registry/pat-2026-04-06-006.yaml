# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-006
uid: b41c7f9b2b9dc85c
subject: group:45c850ede87905f3
detected_at: '2026-04-06T17:00:00Z'
dimension: what_was_hard
rule: null
observed: false
is_a_request: false
pattern_summary: Backfill run time is hard to estimate with no production-sized copy of the data
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 5
  time_window: 7d
  affected_skills:
  - db-migration
  representative_run_ids:
  - e70c4e05-05e6-482d-aa20-a998b33f4153
  - 90d2c74d-5f8e-449e-a44a-832d52d3b8dd
  - 8545a5fe-3c0b-428c-b855-8ef5ae1feb9e
  - b46c48e0-e2b7-4437-9a2b-9de0d15d9306
  - c25edc49-db24-4697-9576-82aa2eff15ab
  first_seen: '2026-04-01T22:13:01Z'
  last_seen: '2026-04-05T22:17:45Z'
  threshold_skills:
  - db-migration
examples:
- Estimating how long the backfill takes without production-sized data
- No production-sized data, so the backfill duration was a guess
- Could not estimate backfill time because staging has far less data than production
- Predicting the duration of the backfill from a small staging data set
- Backfill run time is hard to estimate with no production-sized copy of the data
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
  reason: 5 runs of db-migration
