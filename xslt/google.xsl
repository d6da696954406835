<!-- Google Patents: one document. The same itemprop names recur in its tables, so each path starts at the article. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:p="urn:patentsys"
    xmlns:re="http://exslt.org/regular-expressions"
    xmlns:func="http://exslt.org/functions" extension-element-prefixes="func"
    exclude-result-prefixes="p re">
  <xsl:import href="shared/common.xsl"/>

  <xsl:template match="/html[descendant::article[1]/descendant::dd[1]/@itemprop = 'publicationNumber']">
    <xsl:variable name="article" select="descendant::article[1]"/>
    <xsl:variable name="facts" select="$article/dd | $article/dl/dd"/>
    <xsl:variable name="sections" select="$article/section"/>
    <xsl:variable name="rows" select="$article/descendant::tr[@itemprop]"/>
    <xsl:variable name="application" select="$facts[@itemprop = 'applicationNumber']"/>
    <!-- The lists without Orig add other publications of the same applications. -->
    <xsl:variable name="cites" select="p:either($rows, 'backwardReferencesOrig', 'backwardReferences')"/>
    <page>
      <patent>
        <number><xsl:value-of select="$facts[@itemprop = 'publicationNumber']"/></number>
        <title><xsl:apply-templates select="$article/span[@itemprop = 'title']"/></title>
        <abstract><xsl:apply-templates select="$sections[@itemprop = 'abstract']/div"/></abstract>
        <xsl:apply-templates select="$sections[@itemprop = 'claims']/div" mode="claims"/>
        <description>
          <xsl:apply-templates select="$sections[$descriptions][@itemprop = 'description']/div"/>
        </description>

        <published><xsl:value-of select="$facts/time[@itemprop = 'publicationDate']"/></published>
        <filed><xsl:value-of select="$facts/time[@itemprop = 'filingDate']"/></filed>
        <priority><xsl:value-of select="$facts/time[@itemprop = 'priorityDate']"/></priority>
        <application><xsl:value-of select="$application"/></application>
        <xsl:for-each select="$rows[@itemprop = 'appsClaimingPriority']/td/span[@itemprop = 'applicationNumber']">
          <xsl:if test=". != $application">
            <priority-application><xsl:value-of select="."/></priority-application>
          </xsl:if>
        </xsl:for-each>
        <xsl:for-each select="$sections[@itemprop = 'family']/h2[substring-after(., 'ID=') > 0]">
          <family>docdb:<xsl:value-of select="substring-after(normalize-space(), 'ID=')"/></family>
        </xsl:for-each>

        <xsl:for-each select="p:either($facts, 'assigneeOriginal', 'assigneeCurrent')">
          <assignee><xsl:value-of select="."/></assignee>
        </xsl:for-each>
        <xsl:for-each select="$facts[@itemprop = 'inventor']">
          <inventor><xsl:value-of select="."/></inventor>
        </xsl:for-each>
        <!-- Each code comes with all the classes above it. -->
        <xsl:for-each select="$sections/ul/li/ul/li[meta/@itemprop = 'Leaf']">
          <xsl:choose>
            <xsl:when test="meta/@itemprop = 'IsCPC'">
              <cpc><xsl:value-of select="span[@itemprop = 'Code']"/></cpc>
            </xsl:when>
            <xsl:otherwise><ipc><xsl:value-of select="span[@itemprop = 'Code']"/></ipc></xsl:otherwise>
          </xsl:choose>
        </xsl:for-each>
        <xsl:for-each select="$cites">
          <cited><xsl:value-of select="td/a/span[@itemprop = 'publicationNumber']"/></cited>
        </xsl:for-each>
      </patent>
      <xsl:for-each select="$cites"><cites><xsl:call-template name="link"/></cites></xsl:for-each>
      <xsl:for-each select="p:either($rows, 'forwardReferencesOrig', 'forwardReferences')">
        <cited-by><xsl:call-template name="link"/></cited-by>
      </xsl:for-each>
    </page>
  </xsl:template>

  <xsl:template match="/html[starts-with(normalize-space(head/title), 'Error 404')]">
    <page><error>Google Patents has no such document</error></page>
  </xsl:template>

  <xsl:template mode="claims" match="div">
    <xsl:variable name="claims" select="descendant::*[@num][self::claim or self::div[@class = 'claim']]"/>
    <xsl:for-each select="$claims">
      <xsl:variable name="text"><xsl:apply-templates/></xsl:variable>
      <claim>
        <!-- The EPO's claims have their number only in the attribute. -->
        <xsl:if test="@num > 0 and not(re:test(string($text), '^\s*[.\[]*\s*[0-9]'))">
          <xsl:value-of select="concat(number(@num), '. ')"/>
        </xsl:if>
        <xsl:value-of select="$text"/>
      </claim>
    </xsl:for-each>
    <xsl:if test="not($claims)"><claims><xsl:apply-templates/></claims></xsl:if>
  </xsl:template>

  <!-- A translation has the original beside it. -->
  <xsl:template match="span[@class = 'google-src-text']"/>
  <xsl:template match="div | p | li | br | tr | heading | claim-text">
    <xsl:text>&#10;</xsl:text><xsl:apply-templates/><xsl:text>&#10;</xsl:text>
  </xsl:template>

  <xsl:template name="link">
    <xsl:attribute name="href"><xsl:value-of select="td/a/@href"/></xsl:attribute>
    <xsl:attribute name="number"><xsl:value-of select="td/a/span[@itemprop = 'publicationNumber']"/></xsl:attribute>
    <xsl:value-of select="td[@itemprop = 'title']"/>
  </xsl:template>

  <func:function name="p:either">
    <xsl:param name="nodes"/>
    <xsl:param name="first"/>
    <xsl:param name="second"/>
    <xsl:variable name="preferred" select="$nodes[@itemprop = $first]"/>
    <func:result select="$preferred | $nodes[not($preferred)][@itemprop = $second]"/>
  </func:function>
</xsl:stylesheet>
