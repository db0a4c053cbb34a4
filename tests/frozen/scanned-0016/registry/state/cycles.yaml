format: 1
examined_from: '2026-12-31T09:27:47.998596Z'
last_as_of: '2026-12-31T09:27:47.998596Z'
