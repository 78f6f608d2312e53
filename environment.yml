# conda env create -f environment.yml, from the top of a clone.
name: stanceflow
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - -e .
