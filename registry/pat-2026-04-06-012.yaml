# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-012
uid: cfd14f9be9d9e3de
subject: group:c8bd281474185a8b
detected_at: '2026-04-06T17:00:00Z'
dimension: improvisation
rule: null
observed: false
is_a_request: false
pattern_summary: Reproduced the failing test order by passing the random seed from the CI log as `--randomly-seed`
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - flaky-test-triage
  representative_run_ids:
  - 03df684b-3ea5-4331-9c50-80fbac0c5d74
  - 6ee23fab-1ea3-4019-a24e-f475c6a86e95
  - 21353c5a-3ce4-4f0c-9160-366a11575979
  - 4cfe668d-7e51-4ffc-9c39-ab0c67ab369c
  first_seen: '2026-03-25T02:33:33Z'
  last_seen: '2026-03-29T20:00:56Z'
  threshold_skills:
  - flaky-test-triage
examples:
- Pinned the random seed to reproduce the failing test order
- Reproduced the failing test order by passing the random seed from the CI log as `--randomly-seed`
- Copied the random seed from CI and reran the suite to get the same test order
- Fixed the random seed to the CI value so that the flaky test order reproduced locally
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-01a1ed758d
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
  reason: 4 runs of flaky-test-triage
