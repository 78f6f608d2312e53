# LSD's two LLMs: --configfile config/openrouter_lsd.yaml
# This spends money, and all three datasets cost far more than the cap. Make results/llm_estimate.md
# first. The prices are round figures for planning, and are not quotes.

llm_cap: {dollars: 25}
llms:
  llama_3_1_70b: &openrouter
    name: Llama 3.1-70B
    model: meta-llama/llama-3.1-70b-instruct
    price: {input: 0.4, output: 0.4}
    methods: [dqa, texts/cola, lsd]
    base_url: https://openrouter.ai/api/v1
    key_env: OPENROUTER_API_KEY
  gpt_3_5:
    <<: *openrouter
    name: GPT-3.5
    model: openai/gpt-3.5-turbo
    price: {input: 0.5, output: 1.5}
    methods: [dqa, texts/cola, edda]
