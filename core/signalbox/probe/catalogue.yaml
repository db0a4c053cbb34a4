# Tools that exist without a server, and names that are known to be gone.
# A file of the same form, named by `[probe] catalogue`, adds to this one.

# Claude Code's built-in tools, then old names that still work as aliases.
claude: [
  Agent, Artifact, AskUserQuestion, Bash, CronCreate, CronDelete, CronList, Edit, EndConversation,
  EnterPlanMode, EnterWorktree, ExitPlanMode, ExitWorktree, Glob, Grep, ListAgents,
  ListMcpResourcesTool, LSP, Monitor, NotebookEdit, PowerShell, PushNotification, Read,
  ReadMcpResourceTool, RemoteTrigger, ReportFindings, ScheduleWakeup, SendFeedback, SendMessage,
  SendUserFile, ShareOnboardingGuide, Skill, TaskCreate, TaskGet, TaskList, TaskOutput, TaskStop,
  TaskUpdate, TodoWrite, ToolSearch, WaitForMcpServers, WebFetch, WebSearch, Write,
  Task, KillShell,
]

# Copilot's aliases, in any letter case.
copilot: [
  agent, Bash, custom-agent, edit, execute, Glob, Grep, MultiEdit, NotebookEdit, NotebookRead,
  powershell, read, search, shell, Task, todo, TodoWrite, view, web, WebFetch, WebSearch, Write,
]

# Claude Code's tools that are gone, each with what replaces it, if anything does.
gone:
  LS: Glob
  MultiEdit: Edit
  NotebookRead: Read
  TeamCreate: null
  TeamDelete: null
  View: Read

# By MCP server. An old name may end in *. A server's own listing outranks this.
renamed:
  github:
    create_issue: issue_write
    get_issue: issue_read
    get_pull_request*: pull_request_read
    update_issue: issue_write
