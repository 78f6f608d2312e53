# The variants that label users. docs/extending.md describes the keys.
# A key that starts with a dot holds what a family shares, and is not a variant.

.control: &control
  group: Controls
  search:
    c: [0.01, 0.1, 1.0, 10.0, 100.0]
    class_weight: [balanced, null]

# B.1.3. DGL's sums repeat bit for bit only at a fixed thread count, so these jobs take one thread.
.gnn: &gnn
  group: GNNs
  requires: [dgl]
  needs: [text_vectors]
  settings: {backbone: google-bert/bert-base-uncased, epochs: 200, patience: 20}
  search: &gnn_search
    learning_rate: [0.001, 0.005]
    weight_decay: [0.0001, 0.0005]
    dropout: [0.3, 0.5]
    hidden: [128, 256]
    layers: [2, 3]
  draws: 15
  trial_settings: {epochs: 50, patience: 10}
  threads: 1
  mem_mb: 3000
  budgets:
    smoke:
      settings: {hidden: 16, epochs: 5}
      trial_settings: {epochs: 2}
      draws: 2

# B.2.2
.finetuned: &finetuned
  method: stanceflow.methods.users.finetuned:FineTuned
  group: PLMs
  large: true
  gpu: true
  threads: 8
  mem_mb: 8000
  runtime: 240
  budgets:
    smoke:
      settings: {epochs: 1, max_tokens: 32, warmup_steps: 0, learning_rate: 0.001}
    paper:
      trial_jobs: true
      search:
        learning_rate: [0.00001, 0.00002, 0.00003, 0.00005]
        batch_size: [16, 32]
        epochs: [3, 5, 8]
        weight_decay: [0.01, 0.1]
        max_tokens: [256, 512]

.frozen: &frozen
  group: PLMs
  search: &frozen_search
    c: [0.01, 0.1, 1.0, 10.0, 100.0]
    solver: [liblinear, saga, lbfgs]
    max_iterations: [500, 1000, 2000]
    class_weight: [balanced, null]
  budgets:
    smoke: {draws: 2}
    # The solvers and their limits lead to nearly the same optimum, so one of each is tried.
    standard:
      settings: {solver: lbfgs, max_iterations: 2000}

majority:
  name: Majority class
  group: Controls
  method: stanceflow.methods.majority:Majority

activity:
  <<: *control
  name: Activity counts
  method: stanceflow.methods.users.activity:Activity

tfidf:
  <<: *control
  name: TF-IDF
  method: stanceflow.methods.users.tfidf:Tfidf

label_propagation:
  name: Label Propagation
  group: Baselines
  citation: Zhu and Ghahramani (2002)
  method: stanceflow.methods.users.label_propagation:LabelPropagation
  search: {alpha: [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95]}
  trial_settings: {seed_validation: false}

han:
  <<: *gnn
  name: HAN
  citation: Wang et al. (2019)
  method: stanceflow.methods.users.gnn.han:Han
  search: {<<: *gnn_search, heads: [4, 8]}

rgcn:
  <<: *gnn
  name: RGCN
  citation: Schlichtkrull et al. (2018)
  method: stanceflow.methods.users.gnn.rgcn:Rgcn

hinsage:
  <<: *gnn
  name: HinSAGE
  citation: Hamilton et al. (2017)
  method: stanceflow.methods.users.gnn.hinsage:HinSage

hetero2net:
  <<: *gnn
  name: Hetero2Net
  citation: Li et al. (2025)
  method: stanceflow.methods.users.gnn.hetero2net:Hetero2Net

h2gformer:
  <<: *gnn
  name: H2G-Former
  citation: Junhong et al. (2025)
  method: stanceflow.methods.users.gnn.h2gformer:H2GFormer
  search: {<<: *gnn_search, heads: [4, 8]}

h2gcn:
  <<: *gnn
  name: H2GCN
  citation: Zhu et al. (2020)
  method: stanceflow.methods.users.gnn.h2gcn:H2Gcn

acmgnn:
  <<: *gnn
  name: ACMGNN
  citation: Luan et al. (2022)
  method: stanceflow.methods.users.gnn.acmgnn:AcmGnn

gcn_gfs:
  <<: *gnn
  name: GCN+GFS
  citation: Zheng et al. (2025)
  method: stanceflow.methods.users.gnn.gcn_gfs:GcnGfs
  search: {<<: *gnn_search, split_ratio: [0.3, 0.5, 0.7]}

bert:
  <<: *finetuned
  name: BERT
  citation: Devlin et al. (2019)
  settings: {backbone: google-bert/bert-base-uncased}

roberta:
  <<: *finetuned
  name: RoBERTa
  citation: Liu et al. (2019)
  settings: {backbone: FacebookAI/roberta-base}

simcse:
  <<: *frozen
  name: SimCSE
  citation: Gao et al. (2021)
  method: stanceflow.methods.users.frozen:SimCse
  needs: [document_poolers]
  settings: {backbone: princeton-nlp/sup-simcse-bert-base-uncased}

sentence_bert:
  <<: *frozen
  name: Sentence-BERT
  citation: Reimers and Gurevych (2019)
  method: stanceflow.methods.users.frozen:SentenceBert
  needs: [document_means]
  search:
    <<: *frozen_search
    backbone:
      - sentence-transformers/all-MiniLM-L6-v2
      - sentence-transformers/all-mpnet-base-v2
      - sentence-transformers/all-MiniLM-L12-v2

fusion:
  name: Fusion
  group: Stanceflow
  method: stanceflow.methods.users.fusion.method:Fusion
  needs: [text_vectors]
  settings: {backbone: google-bert/bert-base-uncased}
  mem_mb: 4000

# With `prompts`, each endpoint under `llms` gets a variant.
llm_prompt:
  name: "{llm}"
  row: "{llm}"
  group: LLMs
  method: stanceflow.methods.users.llm_prompt:LlmPrompt
  runtime: 240
  prompts:
    profile: stanceflow:prompts/users/profile.jinja
    choices: stanceflow:prompts/users/choices.jinja
    classify: stanceflow:prompts/users/classify.jinja

cola:
  name: COLA ({llm})
  printed_for: gpt_4o_mini
  group: Baselines
  citation: Lan et al. (2024)
  method: stanceflow.methods.users.cola:Cola
  settings: {temperature: 0.3}
  runtime: 480
  prompts:
    profile: stanceflow:prompts/users/profile.jinja
    choices: stanceflow:prompts/users/choices.jinja
    expert: stanceflow:prompts/users/expert.jinja
    analyses: stanceflow:prompts/users/analyses.jinja
    advocate: stanceflow:prompts/users/advocate.jinja
    judge: stanceflow:prompts/users/judge.jinja
