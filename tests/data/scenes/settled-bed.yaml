# The set-up of reference/bulk1_settled_bed.csv.
domain: {min: [0, 0, -0.01], max: [0.06, 0.06, 0.3], periodic: [x, y]}
dt: 4e-5
materials:
  grain: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - {count: 3000, diameter: {uniform: [0.0045, 0.0055]}, fill: {box: {min: [0, 0, 0], max: [0.06, 0.06, 0.22]}}}
