# A million grains at rest, with radii from 1 to 10 half millimetres and equal mass in each of the ten classes.
# equal-bed.yaml is the same with one size. Time both after 30,000 steps of warm-up.
domain: {min: [0, 0, -0.002], max: [0.056, 0.056, 0.08], periodic: [x, y]}
replicate: [8, 8, 1]
dt: 1.5e-5
materials:
  sand: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.3, friction: 0.5, tangential_damping: 1}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - name: grains
    count: 15625
    radius:
      discrete: [[0.0005, 0.1], [0.001, 0.1], [0.0015, 0.1], [0.002, 0.1], [0.0025, 0.1],
                 [0.003, 0.1], [0.0035, 0.1], [0.004, 0.1], [0.0045, 0.1], [0.005, 0.1]]
    fill: {box: {min: [0, 0, 0], max: [0.056, 0.056, 0.07]}}
