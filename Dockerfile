FROM maven:3.9.12-eclipse-temurin-25-noble AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev make
WORKDIR /src
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dmaven.test.skip package
# The files have the modes that the checkout's umask gave them.
RUN mkdir /out && cp -r agent/target/lib agent/target/ttcensus.jar LICENSE packaging/container packaging/jvm.options \
    packaging/launch.sh packaging/ttcensus /out && chmod -R u=rwX,go=rX /out

FROM eclipse-temurin:25.0.2_10-jre-noble
COPY --from=build /out /opt/ttcensus
RUN ln -s "$JAVA_HOME" /opt/ttcensus/runtime && ln -s /opt/ttcensus/container/ttcensus /usr/local/bin
# A volume that is mounted here keeps the history, and takes this owner.
RUN install -d -m 700 -o 10400 -g 10400 /var/lib/ttcensus
ENV XDG_STATE_HOME=/var/lib
# For the doctor, since Kubernetes leaves no sign of a container in the file system.
ENV container=oci
USER 10400:10400
# A container's own loopback cannot be reached. Whoever publishes the port decides who may connect.
ENV TTCENSUS_LISTEN=:10400
EXPOSE 10400
HEALTHCHECK --timeout=5s --start-period=1m CMD ["/opt/ttcensus/container/health"]
ENTRYPOINT ["ttcensus"]
CMD ["serve"]
