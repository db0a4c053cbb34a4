"""The English verbs with which agents say what they did."""

from typing import NamedTuple

# A closed list: a note that starts with any other word is left alone, and never mangled.
_REGULAR = """
    activate add adjust allow append apply ask assert attach avoid backport batch bisect block bump
    cache call capture change check cherry-pick clean clear clone close collect combine comment
    commit compare compile configure confirm connect convert copy count create declare decode define
    delete deploy derive diff disable document download drop dump edit enable encode escape exclude
    execute export extract fetch filter fix flag follow force format generate grep group hard-code
    import include increase initialise initialize insert inspect install invoke isolate label launch
    limit link list load lock log look lower map mark measure merge migrate mock mount move name
    normalise normalize open order parse pass patch pause pick pin pipe point poll populate prefer
    prefix print prune publish pull push query quote raise re-run rebase record recreate reduce
    refresh regenerate register reinstall release reload remove rename render renew reorder repeat
    replace replay reproduce request resolve restart restore retry reuse revert review roll rotate
    save scan scope search seed select separate serve sign skip sort source specify squash stage
    start stash stop store strip stub supply switch sync tag test trace treat trigger trim turn
    uninstall update upgrade upload use validate verify wait warm watch wrap
    """
_IRREGULAR = """
    break:broke bring:brought build:built choose:chose cut:cut give:gave hold:held keep:kept
    leave:left make:made override:overrode put:put re-run:re-ran read:read rebuild:rebuilt
    rerun:reran reset:reset rewrite:rewrote run:ran send:sent set:set split:split take:took
    undo:undid unset:unset write:wrote
    """


class Verb(NamedTuple):
    plain: str
    tense: str
    """plain, past or gerund. "Set" counts as past."""


def _forms(plain: str, past: str = "") -> dict[str, Verb]:
    # Spellings that do not exist, such as "testted", match nothing and do no harm.
    stems = (plain.removesuffix("e"), plain + plain[-1], plain)
    pasts = [past] if past else [f"{stem}ed" for stem in (*stems, f"{plain[:-1]}i")]
    return {
        plain: Verb(plain, "plain"),
        **{f"{stem}ing": Verb(plain, "gerund") for stem in stems},
        **{form: Verb(plain, "past") for form in pasts},
    }


VERBS = {
    form: verb
    for written in (_REGULAR + _IRREGULAR).split()
    for form, verb in _forms(*written.split(":")).items()
}
