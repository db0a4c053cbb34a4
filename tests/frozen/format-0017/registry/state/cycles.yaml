format: 1
examined_from: '2026-03-03T00:00:00Z'
last_as_of: '2026-03-12T00:00:00Z'
