# Hot and cold grains of two materials tumble in a drum that insulates.
domain: {min: [-0.01, 0, -0.01], max: [0.01, 0.007, 0.01], periodic: [y]}
materials:
  steel: {density: 7800, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.6, conductivity: 500, heat_capacity: 450}
  glass: {density: 2500, young: 3e6, poisson: 0.2, restitution: 0.6, friction: 0.5, conductivity: 100, heat_capacity: 800}
walls:
  - name: drum
    material: steel
    cylinder: {from: [0, -0.001, 0], to: [0, 0.008, 0], radius: 0.008}
    motion: {rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 100}}
particles:
  - {material: steel, count: 30, radius: {uniform: [0.0008, 0.0012]}, temperature: 600, fill: &drum {cylinder: {from: [0, 0, 0], to: [0, 0.007, 0], radius: 0.008}}}
  - {material: glass, count: 34, radius: {uniform: [0.0008, 0.0012]}, temperature: 300, fill: *drum}
probes:
  - {name: bed}
