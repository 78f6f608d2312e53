# The released text-stance columns. Each folder is one in sources.tsv.

mtcsd:
  bitcoin: {name: Bitcoin, folder: mtcsd/Bitcoin}
  tesla: {name: Tesla, folder: mtcsd/Tesla}
  spacex: {name: SpaceX, folder: mtcsd/SpaceX}
  biden: {name: Biden, folder: mtcsd/Biden}
  trump: {name: Trump, folder: mtcsd/Trump}
