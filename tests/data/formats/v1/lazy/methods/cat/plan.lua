return {
  extends = "cat",
  plans = { rest = { weight = 1.5 } },
}
