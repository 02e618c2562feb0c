# The bed of mixed-bed.yaml with one size: as many grains, of nearly the same total mass.
# Time it after 30,000 steps of warm-up.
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
    radius: 0.001
    fill: {box: {min: [0, 0, 0], max: [0.056, 0.056, 0.07]}}
