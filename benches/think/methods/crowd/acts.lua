---@type Acts
return { approach = { operates = "approach" } }
