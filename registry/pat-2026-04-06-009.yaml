# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-009
uid: bc9c344529a3577d
subject: group:615fe83718653e3d
detected_at: '2026-04-06T17:00:00Z'
dimension: skill_gap
rule: null
observed: false
is_a_request: false
pattern_summary: No support for translating release notes into Japanese
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - release-notes
  representative_run_ids:
  - f5ead1f1-dd5d-47f4-8ae9-3db313ffadcd
  - 0bf24f7c-b697-4c25-9625-07e5251e6876
  - da0d54d0-966e-4cdd-89ea-b6ece3411260
  - da58a9c0-dd7a-48d0-a4b3-f303a0c9eea9
  first_seen: '2026-03-11T00:17:23Z'
  last_seen: '2026-03-15T22:10:40Z'
  threshold_skills:
  - release-notes
examples:
- Cannot produce a Japanese translation of the release notes
- No support for translating release notes into Japanese
- The request asked for the notes in Japanese too, and the skill has no translation step
- Japanese release notes were requested but translation is not covered
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-2b7ea56d45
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
  reason: 4 runs of release-notes
