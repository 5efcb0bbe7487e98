---@type ReviewMethod
return { reviews = { ate = { act = "eat" } } }
