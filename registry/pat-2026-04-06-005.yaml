# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-005
uid: 5582b83b9edfb475
subject: group:0984a9e8be3fa949
detected_at: '2026-04-06T17:00:00Z'
dimension: tsg_gap
rule: null
observed: false
is_a_request: false
pattern_summary: The template does not say which time zone the incident timeline should use
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 7
  time_window: 7d
  affected_skills:
  - incident-summary
  representative_run_ids:
  - 7671fa33-d961-4b74-a192-6360ef67f7eb
  - d4dbe851-ce4f-4898-bacf-6dabd43ee17b
  - 13c2e7d6-d3ca-4c63-9b04-ef082322cb3c
  - 098e68de-a598-4546-8bfc-8da641dc0570
  - 78a06af7-743c-40de-ad40-8ae684b3938a
  - 8667d738-76c6-4fe9-81b7-465d4bad72c1
  - e8933a0e-332b-4403-ba3b-069b8c86426a
  first_seen: '2026-03-18T07:50:05Z'
  last_seen: '2026-04-04T18:42:01Z'
  threshold_skills:
  - incident-summary
examples:
- The template does not say which time zone the incident timeline should use
- No guidance on the time zone for incident timeline entries
- Not stated whether the incident timeline is in UTC or the local time zone
- Still nothing on which time zone to use in the incident timeline when sources disagree
- Time zone for the incident timeline is unspecified for pager exports
- The incident timeline mixed time zones and the guide does not say which one to use
- Which time zone the timeline of an incident uses is missing from the template
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-a1165164dd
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
  reason: 7 runs of incident-summary
