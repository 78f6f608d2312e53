title: "Table 3: unseen targets of ArgMin, macro-F1 in percent"
kind: scores
summary: average
reference: lsd
prompting: [dqa, cola, lsd, lsd_prompted, lsd_coded]
own_columns: false
columns:
  [argmin/abortion, argmin/cloning, argmin/death_penalty, argmin/gun_control, argmin/marijuana,
   argmin/minimum_wage, argmin/nuclear_energy, argmin/school_uniforms]
rows:
  - id: majority
  - id: coin
  - id: tfidf
  - id: nli
  - id: bert
    published:
      {argmin/abortion: [53.0], argmin/cloning: [66.2], argmin/death_penalty: [55.1],
       argmin/gun_control: [52.1], argmin/marijuana: [61.9], argmin/minimum_wage: [61.8],
       argmin/nuclear_energy: [62.8], argmin/school_uniforms: [65.3], argmin/average: [59.8]}
  - id: vtcg
    published:
      {argmin/abortion: [53.6], argmin/cloning: [69.0], argmin/death_penalty: [57.8],
       argmin/gun_control: [50.4], argmin/marijuana: [65.2], argmin/minimum_wage: [72.1],
       argmin/nuclear_energy: [68.1], argmin/school_uniforms: [71.9], argmin/average: [63.5]}
  - id: segp
    published:
      {argmin/abortion: [53.0], argmin/cloning: [70.2], argmin/death_penalty: [52.9],
       argmin/gun_control: [50.7], argmin/marijuana: [60.4], argmin/minimum_wage: [61.5],
       argmin/nuclear_energy: [63.6], argmin/school_uniforms: [64.7], argmin/average: [59.6]}
  - id: jointcl
    published:
      {argmin/abortion: [34.9], argmin/cloning: [67.0], argmin/death_penalty: [53.4],
       argmin/gun_control: [52.2], argmin/marijuana: [57.7], argmin/minimum_wage: [65.6],
       argmin/nuclear_energy: [61.1], argmin/school_uniforms: [67.1], argmin/average: [57.4]}
  - id: gda_cl
    published:
      {argmin/abortion: [32.4], argmin/cloning: [64.3], argmin/death_penalty: [52.7],
       argmin/gun_control: [49.9], argmin/marijuana: [57.8], argmin/minimum_wage: [54.9],
       argmin/nuclear_energy: [56.6], argmin/school_uniforms: [50.1], argmin/average: [52.3]}
  - id: tts
    published:
      {argmin/abortion: [32.5], argmin/cloning: [66.2], argmin/death_penalty: [57.0],
       argmin/gun_control: [51.2], argmin/marijuana: [57.2], argmin/minimum_wage: [34.8],
       argmin/nuclear_energy: [59.5], argmin/school_uniforms: [60.1], argmin/average: [52.3]}
  - id: dqa
    name: DQA (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {argmin/abortion: [62.2], argmin/cloning: [74.6], argmin/death_penalty: [57.3],
       argmin/gun_control: [49.1], argmin/marijuana: [72.7], argmin/minimum_wage: [63.4],
       argmin/nuclear_energy: [66.4], argmin/school_uniforms: [71.9], argmin/average: [64.7]}
  - id: cola
    name: COLA (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {argmin/abortion: [63.9], argmin/cloning: [78.2], argmin/death_penalty: [69.3],
       argmin/gun_control: [44.4], argmin/marijuana: [75.8], argmin/minimum_wage: [68.9],
       argmin/nuclear_energy: [70.0], argmin/school_uniforms: [73.4], argmin/average: [68.0]}
  - id: lsd
    name: LSD (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {argmin/abortion: [67.9], argmin/cloning: [76.8], argmin/death_penalty: [68.6],
       argmin/gun_control: [68.6], argmin/marijuana: [78.4], argmin/minimum_wage: [72.7],
       argmin/nuclear_energy: [70.6], argmin/school_uniforms: [75.4], argmin/average: [72.4]}
  - id: general
  - id: adapted
  - id: fusion
