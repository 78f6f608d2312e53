# MT²-CSD's three LLMs: --configfile config/openrouter_mt2csd.yaml
# This spends money. Make results/llm_estimate.md first.
# The prices are round figures for planning, and are not quotes. A model may have been retired.

llm_cap: {dollars: 25}
llms:
  gpt_3_5: &openrouter
    name: GPT-3.5
    model: openai/gpt-3.5-turbo
    price: {input: 0.5, output: 1.5}
    methods: [one_shot, deem, relations]
    base_url: https://openrouter.ai/api/v1
    key_env: OPENROUTER_API_KEY
    max_tokens: 300
  gpt_4:
    <<: *openrouter
    name: GPT-4
    model: openai/gpt-4
    price: {input: 30, output: 60}
    methods: [one_shot]
  llama_2_70b:
    <<: *openrouter
    name: Llama 2-70B
    model: meta-llama/llama-2-70b-chat
    price: {input: 1, output: 1}
    methods: [one_shot]
