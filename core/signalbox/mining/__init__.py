"""Finding what recurs in transcripts. A failed call passes through these modules in order.

`causes` says why it failed, by a rule (`rules`) or else by its error (`fingerprints`).
`findings` adds what worked next (`recovery`) and what it cost, and `storing` saves that.
`grouping` joins findings into problems (`families`) and finds the fix for each (`remedy`).
`problems` raises those that recur, and `proposals` drafts from the entries that it makes.

What people say goes from `messages` to `requests`. `questions` puts both to a language model.
"""
