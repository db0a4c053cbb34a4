format: 1
decision_id: eb52daf9284155d9
kind: correction
at: '2026-03-04T00:00:00Z'
actor: tester
details:
  kind: rename
  groups:
  - group_id: d83323cd4c427755
    dimension: skill_gap
    summary: No Docker
    review: null
    note_ids:
    - 1276e700f83f9d46f281
    - 60463bdd63449a0870d3
    - 9e4d46d5ee53b5e3f779
    examples:
      1276e700f83f9d46f281: The sandbox has no running Docker daemon
      60463bdd63449a0870d3: Cannot connect to the Docker daemon in the sandbox
      9e4d46d5ee53b5e3f779: Docker daemon is not running in the sandbox
  absorbed: null
  apart: null
