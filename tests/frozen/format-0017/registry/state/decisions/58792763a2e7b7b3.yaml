format: 1
decision_id: 58792763a2e7b7b3
kind: theme_proposed
at: '2026-03-03T00:00:00Z'
actor: signalbox
details:
  theme: cache warming
  pairs:
  - cache warming
  - warming fixed
  count: 3
  hours: 24.0
  samples:
  - Cache warming fixed c
  - Cache warming fixed b
  - Cache warming fixed a
