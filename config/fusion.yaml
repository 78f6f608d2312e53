# Fusion's comparisons and ablations. Each is a target, such as results/compare/texts_parts.md.

method_entries:
  no_text: {variant_of: users/fusion, name: Without text, settings: {without: [text]}}
  no_context: {variant_of: users/fusion, name: Without context, settings: {without: [context]}}
  no_habits: {variant_of: users/fusion, name: Without manner, settings: {without: [manner]}}
  no_neighbours: {variant_of: users/fusion, name: Without neighbours, settings: {without: [neighbours]}}
  no_trees: {variant_of: users/fusion, name: Without trees, settings: {without: [trees]}}
  no_entailment: {variant_of: texts/fusion, name: Without entailment, settings: {without: [entailment]}}
  no_states: {variant_of: texts/fusion, name: Without its states, settings: {without: [states]}}
  no_wording: {variant_of: texts/fusion, name: Without wording, settings: {without: [wording]}}
  no_manner: {variant_of: texts/fusion, name: Without manner, settings: {without: [manner]}}
  no_replies: {variant_of: texts/fusion, name: Without replies, settings: {without: [replies]}}

compare:
  users: &users
    rows: [fusion, han, rgcn, hinsage, hetero2net, h2gformer, h2gcn, acmgnn, gcn_gfs, label_propagation]
    topics: [trump]
    reference: fusion
    split_seeds: [42, 1, 2, 3, 4]
  users_parts: {<<: *users, rows: [fusion, no_text, no_context, no_habits, no_neighbours, no_trees]}
  texts: &texts {rows: [fusion, tfidf], targets: [mtcsd], reference: fusion}
  texts_parts: {<<: *texts, rows: [fusion, no_entailment, no_wording, no_manner, no_replies]}
  unseen: {rows: [fusion, nli, no_states], targets: [sem16], reference: fusion}
