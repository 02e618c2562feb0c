add_executable(particles main.c app.c options.c progress.c bench.c compare.c export.c info.c run.c scenes.c)
target_link_libraries(particles PRIVATE libparticles)
install(TARGETS particles)
