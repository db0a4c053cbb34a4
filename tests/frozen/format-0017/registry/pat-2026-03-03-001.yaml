# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-03-03-001
uid: c977b6d5731727b3
subject: health:struggling:migrate
detected_at: '2026-03-03T00:00:00Z'
dimension: skill_health
rule: struggling
observed: false
is_a_request: false
pattern_summary: migrate is struggling
origin: ours
status: detected
severity: CRITICAL
owner: null
evidence:
  signal_count: 5
  time_window: 7d
  affected_skills:
  - migrate
  representative_run_ids:
  - run-1
  - run-2
  - run-3
  - run-4
  - run-5
  first_seen: '2026-03-02T00:00:00Z'
  last_seen: '2026-03-02T00:04:00Z'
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
- at: '2026-03-03T00:00:00Z'
  actor: signalbox
  move: detect
  status: detected
  reason: 5 of 5 runs (100%) had confidence of 3 or less
