# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-008
uid: 28f01d0eff6ad422
subject: group:d201f724d83c7081
detected_at: '2026-04-06T17:00:00Z'
dimension: tsg_gap
rule: null
observed: false
is_a_request: false
pattern_summary: Regenerating the lockfile for pnpm workspaces is undocumented
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 4
  time_window: 7d
  affected_skills:
  - cve-remediation
  representative_run_ids:
  - a123f501-90f5-480e-92b2-a4146b77730f
  - 14186ebf-9a81-47e9-bb86-2eace1d7300f
  - 4fd26ec4-b372-456b-9b83-49cee903aefa
  - 8a8f7aef-d69f-4b16-b66e-690070c61508
  first_seen: '2026-03-03T21:43:53Z'
  last_seen: '2026-03-08T14:33:01Z'
  threshold_skills:
  - cve-remediation
examples:
- The guide does not say how to regenerate the lockfile in a pnpm workspace
- No steps for regenerating the pnpm workspace lockfile after a version bump
- Regenerating the lockfile for pnpm workspaces is undocumented
- Could not find how the pnpm lockfile should be regenerated when there are several workspace packages
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-23d57887a7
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
  reason: 4 runs of cve-remediation
