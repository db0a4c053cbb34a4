"""The kinds of note that agents write, and the two kinds of entry that come from no note."""

TSG_GAP = "tsg_gap"
IMPROVISATION = "improvisation"
SKILL_GAP = "skill_gap"
ENVIRONMENT_BLOCKERS = "environment_blockers"
WHAT_WAS_HARD = "what_was_hard"
RECURRING_PATTERN = "recurring_pattern"
WHAT_WORKED = "what_worked"
SKILL_HEALTH = "skill_health"
TOOL_DRIFT = "tool_drift"

NOTE_DIMENSIONS = (
    TSG_GAP,
    IMPROVISATION,
    SKILL_GAP,
    ENVIRONMENT_BLOCKERS,
    WHAT_WAS_HARD,
    RECURRING_PATTERN,
    WHAT_WORKED,
)

EXPLANATIONS = {
    TSG_GAP: "missing from the guide or docs",
    IMPROVISATION: "a workaround that agents made up",
    SKILL_GAP: "something the skill cannot do",
    ENVIRONMENT_BLOCKERS: "the environment got in the way",
    WHAT_WAS_HARD: "what agents found hard",
    RECURRING_PATTERN: "what agents keep seeing",
    WHAT_WORKED: "a technique worth keeping",
    SKILL_HEALTH: "a skill that needs its owner's review",
    TOOL_DRIFT: "a routine names a tool that is gone",
}
