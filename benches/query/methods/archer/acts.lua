---@type Acts
return { wait = { operates = "wait" } }
