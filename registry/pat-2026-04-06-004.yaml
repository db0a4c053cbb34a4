# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-004
uid: f00e61e3fbd86148
subject: group:d057c83284453a00
detected_at: '2026-04-06T17:00:00Z'
dimension: environment_blockers
rule: null
observed: false
is_a_request: false
pattern_summary: The package mirror is rate limiting installs again with HTTP 429
origin: agent
status: detected
severity: HIGH
owner: null
evidence:
  signal_count: 6
  time_window: 7d
  affected_skills:
  - cve-remediation
  - dependency-bump
  - flaky-test-triage
  representative_run_ids:
  - 87c52404-b38c-4305-b29e-5b83b7baf0a6
  - 2da5060c-c537-4992-9266-6db726913812
  - c43198d2-2e40-4d87-b5a7-426ab1e1f9d2
  - 9f2914ca-240c-40ef-9a13-cd5b179f4005
  - b9d989c9-a842-4611-9b98-e36a38002d3a
  - 999fb71e-7f5f-4647-b596-aab26736a982
  first_seen: '2026-03-19T00:12:40Z'
  last_seen: '2026-04-05T10:22:05Z'
  threshold_skills: []
examples:
- The internal package mirror returned 429 Too Many Requests during install
- Package mirror rate limit (HTTP 429) stopped the install twice
- Install failed with 429 from the package mirror
- Rate limited by the internal package mirror while installing dependencies
- 429 responses from the package mirror made the dependency install time out
- The package mirror is rate limiting installs again with HTTP 429
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-129ab3ccc8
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
  reason: 6 runs of cve-remediation, dependency-bump and flaky-test-triage
