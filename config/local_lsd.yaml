# LSD on 100 test tweets of two Sem16 targets, with a small model that llama.cpp serves here.
# docs/results.md has the commands and the scores.

targets: [sem16/atheism, sem16/feminism]
methods: [texts/majority, coin, general, dqa, lsd, lsd_coded]
llm_cap: {tokens: 10000000}
llms:
  local:
    base_url: http://127.0.0.1:18801/v1
    model: SmolLM3-3B
    methods: [dqa, lsd, reading]
    max_texts: 100
    max_tokens: 100
    concurrency: 12
    timeout: 7200
method_settings:
  mentions: {of_targets: [Atheism, Feminist Movement]}
  edges: {goals: 0} # A node is asked only about the targets of the texts that mention it.
method_entries:
  reading: {variant_of: lsd_coded, name: "Stanceflow's reasoner, no graph", settings: {hops: 0}}

compare:
  lsd:
    rows:
      [lsd, lsd_k2, lsd_k1, lsd_k0, lsd_direct, lsd_coded, reading, dqa, dqa_k1, dqa_k2, dqa_k3,
       texts/majority, coin, general]
    reference: lsd
    targets: &both [sem16/atheism, sem16/feminism]
  graph_in_lsd: {rows: [lsd, lsd_k0], targets: *both}
  graph_in_dqa: {rows: [dqa_k3, dqa], targets: *both}
  graph_in_code: {rows: [lsd_coded, reading], targets: *both}
