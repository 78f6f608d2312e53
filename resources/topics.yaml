# ControBench's released graphs. An import that does not give the sizes under `expect`, which are
# those of the paper's Table 2, is refused.

trump:
  name: Trump
  source: controbench/graph_data_trump.json
  selection:
    exclude: [Undecided] # 3.9% of users: the paper leaves them out, but its threshold would not.
    min_class_share: 0.01
    expect: {classes: 2, posts: 198, users: 2067, edges: 4975}

abortion:
  name: Abortion
  source: controbench/graph_data_abortion.json
  selection:
    exclude: []
    min_class_share: 0.01
    expect: {classes: 3, posts: 938, users: 2176, edges: 11224}

religion:
  name: Religion
  source: controbench/graph_data_religion.json
  selection:
    exclude: []
    min_class_share: 0.01
    expect: {classes: 9, posts: 647, users: 3127, edges: 10326}
