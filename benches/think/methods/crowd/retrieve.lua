---@type RetrieveMethod
return { count = 3, recency = 0.5, importance = 2, relevance = 3 }
