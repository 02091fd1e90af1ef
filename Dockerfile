FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --quiet package -DskipTests \
    && mkdir /opt/alterflow \
    && tar -xzf server/target/alterflow-*.tar.gz -C /opt/alterflow --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /opt/alterflow /opt/alterflow
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin alterflow
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV PATH=/opt/alterflow/bin:$PATH JAVA_OPTS=-Xmx512m
# A node unpacks its native libraries into /tmp. With a read-only root file system, mount a writable
# folder there, without noexec.
EXPOSE 8080 3307
ENTRYPOINT ["alterflow"]
CMD ["server", "/etc/alterflow/alterflow.yml"]
