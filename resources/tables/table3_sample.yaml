like: table3
title: "Table 3 (sample): macro-F1 / micro-F1 of every method on the users that the LLMs see"
part: sample
notes:
  - >-
    One stratified sample of at most 200 test users. The printed values are for the authors' own
    sample of 200, and the paper has them for LLMs alone.
