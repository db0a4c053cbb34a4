# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a
# `reason:` line for the change. Everything else is rewritten.
format: 1
entry_id: pat-2026-04-06-013
uid: 97bbdf24e674f353
subject: group:2c921557585c9150
detected_at: '2026-04-06T17:00:00Z'
dimension: skill_gap
rule: null
observed: false
is_a_request: false
pattern_summary: Does not handle vulnerabilities in container base images
origin: agent
status: detected
severity: MEDIUM
owner: null
evidence:
  signal_count: 3
  time_window: 7d
  affected_skills:
  - cve-remediation
  representative_run_ids:
  - e00bad83-7646-425e-98d6-1a2594a1851e
  - a74e4b48-a256-46a3-86a5-4dcb15aee4ad
  - 34513f83-5225-4a1f-aaeb-77bdaf1f1a32
  first_seen: '2026-03-31T21:20:45Z'
  last_seen: '2026-04-05T14:47:13Z'
  threshold_skills:
  - cve-remediation
examples:
- No way to patch a CVE that sits in the container base image
- The vulnerable package comes from the Docker base image, which this skill cannot update
- Does not handle vulnerabilities in container base images
fingerprints: []
action_taken: Issue drafted; waiting for approval
action_ref: null
proposals:
- proposal_id: prop-7179c5193f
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
  reason: 3 runs of cve-remediation
