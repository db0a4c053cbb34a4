"""English words that name no theme. Those under four letters are dropped anyway."""

_WORDS = """
about above across after again against almost along already also although always among another
anything aren't around because been before behind being below besides between both can't cannot
could couldn't didn't does doesn't doing don't down during each either else enough even ever every
everything from further hadn't hasn't have haven't having here hers herself himself however i'll
i've instead into isn't it's itself just later less many maybe might more most much must myself
neither never nothing often once only onto other others otherwise ours over perhaps quite rather
really same several shall should shouldn't since some something sometimes still such than that
that's their theirs them themselves then there there's therefore these they they're this those
though through thus toward towards under unless until upon very wasn't we're we've were weren't
what whatever when whenever where whether which while whom whose will with within without won't
would wouldn't you'll you're your yours
"""
STOPWORDS = frozenset(_WORDS.split())
