# Release 0.2 ran this with --steps 1500 --format vtp,csv --frame-every 500 --stats-every 250 --checkpoint-every 800.
# Without final.snap, the folder is that of a run killed just before its end.
domain: {min: [-0.005, -0.005, -0.001], max: [0.005, 0.005, 0.01]}
gravity: [0, 0, -100]
dt: 1e-5
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - {name: bed, count: 6, radius: 0.001, fill: {box: {min: [-0.003, -0.003, 0], max: [0.003, 0.003, 0.003]}}}
emitters:
  - {name: feed, radius: 0.0008, count_rate: 300, count: 5, velocity: [0, 0, -0.5],
     region: {box: {min: [-0.002, -0.002, 0.005], max: [0.002, 0.002, 0.008]}}}
