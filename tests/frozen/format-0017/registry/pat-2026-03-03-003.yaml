# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-03-03-003
uid: e5f8126c6924ea27
subject: group:d83323cd4c427755
detected_at: '2026-03-03T00:00:00Z'
dimension: skill_gap
rule: null
observed: false
is_a_request: false
pattern_summary: No Docker
origin: reviewer
status: wont-fix
severity: MEDIUM
owner: null
evidence:
  signal_count: 3
  time_window: 7d
  affected_skills:
  - deploy
  representative_run_ids:
  - run-12
  - run-13
  - run-14
  first_seen: '2026-03-02T00:00:00Z'
  last_seen: '2026-03-02T00:02:00Z'
  threshold_skills:
  - deploy
examples:
- Docker daemon is not running in the sandbox
- Cannot connect to the Docker daemon in the sandbox
- The sandbox has no running Docker daemon
fingerprints: []
action_taken: Issue withdrawn
action_ref: null
proposals:
- proposal_id: prop-f61ca7a631
  kind: issue
  state: withdrawn
  ref: null
resolution:
  action_completed_at: null
  verification_started_at: null
  resolved_at: '2026-03-03T12:00:00Z'
  resolved_by: tester
  resolution_type: wont_fix
  post_resolution_signal_count: null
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
  move: wont-fix
  status: wont-fix
  reason: checked
- at: '2026-03-04T00:00:00Z'
  actor: tester
  move: edit
  status: wont-fix
  reason: 'Renamed from: Docker daemon is not running in the sandbox'
